import js from "@eslint/js";
import globals from "globals";

const built = { ENGINE_FILE: false, WORKER_FILE: false, VIEWS_MARKUP: false, CLASSICS: false };

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: { ...globals.browser, ...built } } },
  { files: ["build/**"], languageOptions: { globals: globals.node } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
