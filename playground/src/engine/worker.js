// The thread on which programs run.

import { answer } from "./instance.js";

addEventListener("message", ({ data: { module, request } }) => {
  postMessage(answer(module, request));
});
