// The constants that `build/build.js` puts into the service worker.

declare const SITE_FILES: string[];
declare const SITE_VERSION: string;
