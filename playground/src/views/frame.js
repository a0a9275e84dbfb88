// The script of a frame of pictures. It waits for one explanation, and then starts the page of `--html`.

addEventListener("message", async function start({ source, data }) {
  if (source !== parent) return;
  removeEventListener("message", start);
  document.getElementById("data")?.replaceChildren(data.json);
  try {
    // The page's modules read their data as they load.
    const { connect } = await import("./bridge.js");
    connect(data);
  } catch (error) {
    parent.postMessage({ kind: "drawn", headline: "The pictures could not be drawn." }, "*");
    throw error;
  }
});

parent.postMessage({ kind: "waiting" }, "*");
