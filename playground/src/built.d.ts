// The constants that `build/build.js` puts into the scripts.

declare const ENGINE_FILE: string;
declare const WORKER_FILE: string;
/** The page of `--html`, with `views/frame.js` for its script. */
declare const VIEWS_MARKUP: string;
declare const CLASSICS: import("./examples.js").Classic[];
