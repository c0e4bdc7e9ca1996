// The selected term's posts. None is put on the page until the reader asks.

const POSTS_AT_A_TIME = 50;
// About two lines on either side of the word, which settles most uses. The rest is one key away.
const FIRST_CONTEXT = 150;
const posts = {
  unfolded: new Set(),
  shown: false,
  current: 0,
  limit: POSTS_AT_A_TIME,
  // Set by each page: the heading that a post stands under, a line about it, and any buttons.
  group: () => null,
  about: () => [],
  controls: () => null,
};
const selectedPosts = () => list.selected?.examples ?? [];

function resetPosts() {
  Object.assign(posts, { shown: byId("reveal-always").checked, current: 0, limit: POSTS_AT_A_TIME });
  drawPosts();
}

function drawPosts() {
  const all = selectedPosts();
  byId("posts-bar").hidden = !all.length;
  byId("reveal").firstChild.textContent = posts.shown ? "Hide" : `Show ${counted(all.length, "post")}`;
  byId("reveal").setAttribute("aria-expanded", posts.shown);
  if (!posts.shown) return show("posts");
  const items = all.slice(0, posts.limit).map((post, place) => {
    const group = posts.group(post);
    const opensGroup = group && (!place || group !== posts.group(all[place - 1]));
    return [opensGroup && html("h3", {}, group), postElement(post, place)];
  });
  const more = all.length > posts.limit && html("button", { onclick: () => focusPost(posts.limit) }, "Show more");
  show("posts", items, more);
  setCurrentPost(posts.current);
}

function postElement(post, place) {
  // Offsets count code points, where JavaScript's strings count UTF-16 units.
  const points = Array.from(post.text);
  const part = (from, to) => points.slice(from, to).join("");
  const word = post.end > post.start && html("mark", {}, part(post.start, post.end));
  const about = html("span", { class: "about" }, posts.about(post).filter(present).join(" · "));
  const folded = !posts.unfolded.has(post) && points.length > 2.5 * FIRST_CONTEXT;
  const [first, last] = folded
    ? [Math.max(0, post.start - FIRST_CONTEXT), post.end + FIRST_CONTEXT]
    : [0, points.length];
  const text = [first > 0 && "…", part(first, post.start), word, part(post.end, last), last < points.length && "…"];
  const more =
    folded && html("button", { onclick: () => unfold(place) }, "more ", html("kbd", { "aria-hidden": "true" }, "F"));
  const element = html(
    "div",
    { class: "post", tabindex: -1 },
    html("p", { class: folded ? "text" : "text unfolded" }, text),
    html("div", { class: "bar" }, about, more, posts.controls(post)),
  );
  element.addEventListener("focusin", () => setCurrentPost(place));
  return element;
}

function setCurrentPost(place) {
  posts.current = place;
  const elements = byId("posts").querySelectorAll(".post");
  elements.forEach((element, index) => (element.ariaCurrent = index === place ? "true" : null));
  return elements[place];
}

function focusPost(place) {
  if (!posts.shown || !selectedPosts()[place]) return;
  if (place >= posts.limit) {
    posts.limit += POSTS_AT_A_TIME;
    drawPosts();
  }
  const element = setCurrentPost(place);
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "nearest" });
}

function unfold(place) {
  posts.unfolded.add(selectedPosts()[place]);
  drawPosts();
  focusPost(place);
}

function revealPosts(shown) {
  posts.shown = shown;
  drawPosts();
  if (!shown) return focusRow();
  byId("posts").scrollIntoView({ block: "nearest" });
  focusPost(posts.current);
}

byId("reveal").onclick = () => revealPosts(!posts.shown);
byId("reveal-always").onchange = (event) => revealPosts(event.target.checked);
keys.p = (event) => byId(event.shiftKey ? "reveal-always" : "reveal").click();
keys.f = () => unfold(posts.current);
keys.ArrowRight = () => focusPost(posts.current + 1);
keys.ArrowLeft = () => focusPost(posts.current - 1);
