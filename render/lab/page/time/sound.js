// Plays the clip's sound along with the playhead.

import { element } from "../core/dom.js";
import { onChange, onChangeOf, state } from "../core/state.js";
import { instant, onPlayhead } from "./playhead.js";

const MAX_DRIFT_SECONDS = 0.15;

export function startSound() {
  const audio = element("audio", { preload: "auto" });
  document.body.append(audio);

  function follow() {
    const clip = state.preset?.clip;
    if (!clip || !state.preset?.sound || !state.playing || state.muted) return audio.pause();
    if (audio.readyState < HTMLMediaElement.HAVE_METADATA || audio.seeking) return;
    const wanted = (instant() - clip.start) / clip.speed;
    if (audio.playbackRate !== state.playbackSpeed) audio.playbackRate = state.playbackSpeed;
    if (Math.abs(audio.currentTime - wanted) > MAX_DRIFT_SECONDS) audio.currentTime = wanted;
    // A pause can interrupt play(), which is not an error.
    if (audio.paused && wanted < audio.duration) audio.play().catch(() => {});
  }

  onChangeOf(
    () => state.preset?.sound,
    () => {
      if (state.preset?.sound) audio.src = `/sound?version=${state.preset.sound}`;
    },
  );
  onChange(follow);
  onPlayhead("move", follow);
}
