// The service worker. The build puts the list of the site's files, `self.FILES`, in front of it.
// That of a new publish waits until the earlier one's tabs have closed, so those keep their files.
import { cacheNames, clientsClaim } from "workbox-core";
import { getCacheKeyForURL, matchPrecache, precache } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { CacheFirst } from "workbox-strategies";

/** How long a poor connection may hold up a page that is stored. */
const PATIENCE_MS = 3000;

precache(self.FILES);
clientsClaim();

// A name in python/ always has the same content. The plain WebAssembly is left to the browser's
// own cache, which has its compiled code too.
registerRoute(
  ({ url }) => url.href.startsWith(`${registration.scope}python/`) && !/asm\.wasm$/.test(url),
  new CacheFirst({ cacheName: cacheNames.precache }),
);

/** A host may serve a page for its folder, or for its name without the ending. */
function stored({ origin, pathname }) {
  const addresses = ["", "index.html", ".html"].map((ending) => origin + pathname + ending);
  return addresses.find(getCacheKeyForURL);
}

registerRoute(
  ({ url }) => stored(url),
  async ({ request, url }) => {
    const copy = await matchPrecache(stored(url));
    const newest = fetch(request, { cache: "no-cache" });
    if (!copy) return newest;
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
    return Promise.race([newest.then((it) => (it.status < 500 ? it : copy), () => copy), late]);
  },
);
