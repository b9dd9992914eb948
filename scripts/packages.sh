#!/bin/sh
# Installs the Debian packages that the named groups need and the machine lacks. Without apt, it lists them.
# What cannot be had is no failure here: the build leaves out the part that needs it.
set -eu

packages_of() {
  case $1 in
  build)
    echo gcc libc6-dev make cmake pkg-config libglfw3-dev libepoxy-dev libgl1-mesa-dri libcairo2-dev libpng-dev \
      fonts-dejavu-core libcgif-dev libncurses-dev libtcc-dev tcc liblapacke-dev \
      libwayland-dev libdecor-0-plugin-1-cairo clang lld wasi-libc "$(clang_runtime)-wasm32"
    ;;
  test)
    echo git g++ libcmocka-dev libcminpack-dev xvfb xauth xdotool x11-xserver-utils imagemagick poppler-utils ffmpeg \
      tmux ncurses-term locales procps chromium firefox-esr qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
      libopenmpi-dev openmpi-bin openssh-client python3 python3-venv zsh man-db openbox x11-xkb-utils "$(packages_of package)"
    # GLFW has Wayland beside X11 from 3.4 on.
    if apt-cache show libglfw3 2>/dev/null | grep -q '^Version: 3\.[4-9]'; then echo sway; fi
    command -v node >/dev/null || echo nodejs
    command -v npm >/dev/null || echo npm
    ;;
  lint) echo git clang-format clang-tidy shellcheck black flake8 ;;
  sanitize) echo "$(clang_runtime)" llvm ;;
  windows) echo gcc-mingw-w64-x86-64-posix wine wine64 ;;
  bench) echo g++ libgsl-dev libboost-dev xvfb xauth ;;
  package) echo dpkg-dev file ;;
  *)
    echo "there is no group of packages called $1" >&2
    exit 2
    ;;
  esac
}

# The runtime's package carries the version of the distribution's clang.
clang_runtime() {
  version=$(clang -dumpversion 2>/dev/null || apt-cache depends clang 2>/dev/null | sed -n 's/.*Depends: clang-//p')
  version=${version%%[!0-9]*}
  echo "libclang-rt-${version:-14}-dev"
}

wanted() {
  for group in "$@"; do packages_of "$group"; done | tr ' ' '\n' | sort -u
}

missing() {
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  wanted "$@" | grep -vxF -e "$installed" | xargs
}

accepts() {
  echo "$1" | xargs apt-get install --simulate --no-install-recommends --no-remove >/dev/null 2>&1
}

# Those of the packages $1 that apt can install together. One unknown name or conflict would make it refuse them all.
installable() {
  chosen=$1
  if ! accepts "$chosen"; then
    chosen=
    for package in $1; do
      if accepts "$chosen $package"; then chosen="$chosen $package"; fi
    done
  fi
  echo "${chosen# }"
}

if ! command -v apt-get >/dev/null; then
  echo "This machine has no apt. If a part is left out, install the equivalents of these Debian 12 packages:"
  wanted "$@" | xargs | fold -sw 100
  exit 0
fi

lacking=$(missing "$@")
[ -n "$lacking" ] || exit 0
# With its lists at hand, apt can tell that there is nothing to get, and nobody is asked for a password.
[ -z "$(apt-cache madison make)" ] || [ -n "$(installable "$lacking")" ] || exit 0

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
if ! $as_root true 2>/dev/null; then
  echo "Going on without some packages. To add them, run as root: apt-get install $lacking" >&2
  exit 0
fi
$as_root apt-get update -qq || echo "Some package lists could not be updated; going on with those at hand." >&2
offered=$(installable "$(missing "$@")")
if [ -n "$offered" ]; then
  echo "Installing: $offered"
  echo "$offered" | xargs $as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 || true
fi
lacking=$(missing "$@")
[ -z "$lacking" ] || echo "Going on without what apt could not install: $lacking" >&2
