// Keeps the URL in step with the picture, so that a reload shows the same tick or live, and Back leaves the past.

/** @param {import("./player.js").Player} player */
export function followTheAddress(player) {
  const linkedTick = () => /^#tick=(\d{1,12})$/.exec(location.hash)?.[1];
  /** @type {number | null} The tick that the link has put on screen. */
  let linked = null;
  let wasPast = false;
  /** True until the link that the page was opened with has been followed, which happens after the first live frame. */
  let isFollowing = true;

  async function follow() {
    const wanted = linkedTick();
    isFollowing = true;
    if (wanted) await player.goTo(Math.max(player.firstTick, Number(wanted)), true);
    else if (player.live) player.goLive();
    [isFollowing, wasPast, linked] = [false, !!player.past, wanted ? (player.frame?.tick ?? null) : null];
    if (wanted && !player.past) history.replaceState(null, "", location.pathname);
  }

  function update() {
    if (isFollowing || !player.live) return;
    const isPast = player.place !== player.live;
    if (linkedTick() && !(isPast && player.place?.frame.tick === linked))
      history.replaceState(null, "", location.pathname);
    else if (isPast && !wasPast && !history.state?.past) history.pushState({ past: true }, "", location.pathname);
    wasPast = isPast;
  }

  addEventListener("popstate", follow);
  return { follow, update };
}
