// The page works without this script, which adds autoplay for the clips in view, filtering and the copy buttons.
const form = document.querySelector("form");
const motion = document.querySelector("#motion");
const cards = [...document.querySelectorAll("article")];
const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const inView = new Set();
let playing;

function update(clip) {
  const moves = playing && inView.has(clip);
  if (clip instanceof HTMLImageElement) clip.src = moves ? clip.dataset.moving : clip.dataset.still;
  else if (clip.localName === "light-render") updateLive(clip);
  else if (moves) clip.play().catch(() => {}); // if the browser lacks the codec, the poster stays
  else clip.pause();
}

async function updateLive(element) {
  if (!element.script && playing && inView.has(element)) {
    element.script = document.createElement("script");
    element.script.src = element.script.dataset.scene = element.getAttribute("scene");
    document.head.append(element.script);
  }
  await customElements.whenDefined("light-render");
  element[playing && inView.has(element) ? "play" : "pause"]();
}

function setPlaying(value) {
  playing = value;
  motion.textContent = playing ? "Pause" : "Play";
  inView.forEach(update);
}

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    inView[isIntersecting ? "add" : "delete"](target);
    update(target);
  }
});
for (const clip of document.querySelectorAll("video, [data-moving], light-render")) watcher.observe(clip);

for (const video of document.querySelectorAll("video")) {
  video.controls = false;
  video.tabIndex = 0;
  video.onpointerenter = video.onfocus = () => (video.controls = true);
  video.onpointerleave = video.onblur = () => (video.controls = video.matches(":focus, :fullscreen"));
}

setPlaying(!reduced.matches);
reduced.onchange = () => setPlaying(!reduced.matches);
motion.onclick = () => setPlaying(!playing);

form.hidden = false;
form.onsubmit = () => false;
form.oninput = () => {
  const words = form.words.value.toLowerCase().split(/\s+/);
  const status = form.status.value;
  for (const card of cards) {
    const parts = [card.closest("section").querySelector(":scope > h2"), ...card.querySelectorAll("h3, .facts, .values")];
    const text = parts.map((part) => part?.textContent).join(" ").toLowerCase();
    card.hidden = (status && card.className !== status) || !words.every((word) => text.includes(word));
  }
  document.querySelector("#nothing").hidden = cards.some((card) => !card.hidden);
};

for (const button of document.querySelectorAll(".copy")) {
  const label = button.textContent;
  const code = button.closest("article").querySelector("pre");
  button.hidden = false;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      // Pages served over plain HTTP have no clipboard.
      code.parentElement.open = true;
      getSelection().selectAllChildren(code);
    }
  };
}
