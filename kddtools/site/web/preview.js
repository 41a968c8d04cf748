// preview.py adds this to each page that --serve sends. No published page holds it.
const ASK_EVERY_MS = 600;
let shown = "";

async function follow() {
  const reply = await fetch(location.pathname, { method: "POST" });
  const { edition, failure } = await reply.json();
  if (edition !== "EDITION") return location.reload();
  if (failure !== shown) {
    const notice = document.getElementById("notice");
    notice.firstElementChild.textContent = shown = failure;
    notice.hidden = !failure;
  }
  setTimeout(keepFollowing, ASK_EVERY_MS);
}

// Once the server has stopped, the page stops asking.
const keepFollowing = () => follow().catch(() => {});
keepFollowing();
