#!/bin/sh
# Installs the missing system packages, which pip cannot provide.
# Usage: system-packages.sh [gl] [chromium] [fonts] [node] [venv] [wine]
set -eu

has_library() { PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null | grep -q "$1"; }
has_font() { find /usr/share/fonts /Library/Fonts ~/.local/share/fonts ~/Library/Fonts -name "$1" 2>/dev/null | grep -q .; }

missing=""
for need in "$@"; do
  case "$need" in
    gl)
      # macOS and Windows come with OpenGL.
      [ "$(uname)" = Linux ] || continue
      has_library 'libEGL\.so\.1' && has_library 'libGL\.so\.1' && has_library 'libEGL_\(mesa\|nvidia\)' ||
        missing="$missing libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri" ;;
    chromium) command -v chromium >/dev/null || command -v google-chrome >/dev/null || missing="$missing chromium" ;;
    fonts)
      # For the typography tests: Arabic, Hebrew, Devanagari and Thai; emoji; Chinese, Japanese and Korean; plain symbols.
      has_font NotoSansArabic-Regular.ttf || missing="$missing fonts-noto-core"
      has_font NotoColorEmoji.ttf || missing="$missing fonts-noto-color-emoji"
      has_font wqy-microhei.ttc || missing="$missing fonts-wqy-microhei"
      has_font DejaVuSans.ttf || missing="$missing fonts-dejavu-core" ;;
    node) command -v node >/dev/null && command -v npm >/dev/null || missing="$missing nodejs npm" ;;
    wine)
      command -v wine >/dev/null || missing="$missing wine wine64"
      command -v xvfb-run >/dev/null && command -v xauth >/dev/null || missing="$missing xvfb xauth" ;;
    venv) missing="$missing python3-venv" ;;
  esac
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "Please install your system's equivalent of these Debian packages:$missing" >&2
  echo "(Fedora: mesa-libEGL mesa-libGL mesa-dri-drivers chromium. Arch: mesa chromium.)" >&2
  exit 1
fi
echo "Missing system packages, installing with apt:$missing" >&2
[ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
