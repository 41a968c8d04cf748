// The service worker. The build puts the list of the site's files, `self.FILES`, in front of it.
// That of a new publish waits until the earlier one's tabs have closed, so those keep their files.
import { cacheNames, clientsClaim } from "workbox-core";
import { addPlugins, getCacheKeyForURL, matchPrecache, precache } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { CacheFirst } from "workbox-strategies";

/** How long a poor connection may hold up a page that is stored, which then has to be drawn. */
const PATIENCE_MS = 2500;
/** The host says that it has no such file. With any other error, it is only in trouble for now. */
const isAbsent = ({ status }) => status === 404 || status === 410;

// Workbox gives up the whole copy if one file cannot be stored. So the answer for a file that the
// host lacks or forbids is stored too, and never used. After any other error, the next visit goes on.
const withoutGaps = {
  cacheWillUpdate: async ({ response }) =>
    response.ok || isAbsent(response) || response.status === 403 ? response : null,
  cachedResponseWillBeUsed: async ({ cachedResponse }) => (cachedResponse?.ok ? cachedResponse : null),
};

addPlugins([withoutGaps]);
precache(self.FILES);
clientsClaim();

// A name in python/ always has the same content. The plain WebAssembly is left to the browser's
// own cache, which has its compiled code too.
registerRoute(
  ({ url }) => url.href.startsWith(`${registration.scope}python/`) && !/asm\.wasm$/.test(url),
  new CacheFirst({ cacheName: cacheNames.precache, plugins: [withoutGaps] }),
);

/** A host may serve a page for its folder, or for its name without the ending. */
function stored({ origin, pathname }) {
  const addresses = ["", "index.html", ".html"].map((ending) => origin + pathname + ending);
  return addresses.find(getCacheKeyForURL);
}

/** The host's answer, once all of it is here: on a slow line, the headers alone come at once. */
async function whole(answer) {
  const response = await answer;
  if (response.status >= 400 && !isAbsent(response)) throw new Error("The host is in trouble.");
  await response.clone().arrayBuffer();
  return response;
}

/** status.js tells the visitor about a page that has this mark. */
async function marked(copy) {
  const type = copy.headers.get("Content-Type") ?? "";
  if (!type.includes("html")) return copy;
  const page = (await copy.text()).replace("<html", "<html data-stored-copy");
  return new Response(page, { headers: { "Content-Type": type } });
}

registerRoute(
  ({ url }) => stored(url),
  async ({ request, url }) => {
    const copy = await matchPrecache(stored(url));
    if (!copy?.ok) return fetch(request, { cache: "no-cache" });
    const download = new AbortController();
    const timer = setTimeout(() => download.abort(), PATIENCE_MS);
    try {
      return await whole(fetch(request, { cache: "no-cache", signal: download.signal }));
    } catch {
      return marked(copy);
    } finally {
      clearTimeout(timer);
    }
  },
);
