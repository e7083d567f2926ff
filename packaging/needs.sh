#!/bin/sh
# Installs the system packages that are missing for any of "build", "test", "python", "package" and "windows", and says which.
set -eu

if [ "$(uname)" != Linux ]; then
	command -v cc >/dev/null || command -v gcc >/dev/null || {
		echo "Wick needs a C compiler: run 'xcode-select --install' on macOS, or install MSYS2's gcc on Windows." >&2
		exit 1
	}
	exit 0
fi

if command -v apt-get >/dev/null; then
	build="gcc libc6-dev pkg-config libgl-dev libgl1-mesa-dri libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev"
	test="xvfb xdotool xclip dbus gnome-keyring libglib2.0-bin"
	python="python3 python3-venv"
	package="binutils perl"
	windows="gcc-mingw-w64-x86-64-win32 nsis zip osslsigncode"
	installed() { dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'; }
	install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends"
elif command -v dnf >/dev/null; then
	build="gcc pkgconf-pkg-config mesa-libGL-devel mesa-dri-drivers libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel"
	test="xorg-x11-server-Xvfb xdotool xclip dbus-daemon gnome-keyring glib2"
	python="python3"
	package="binutils perl-Digest-SHA"
	windows="mingw64-gcc mingw64-nsis zip osslsigncode"
	installed() { rpm -q "$1" >/dev/null; }
	install="dnf install -y"
elif command -v pacman >/dev/null; then
	build="gcc pkgconf mesa libxcursor libxrandr libxinerama libxi libxxf86vm"
	test="xorg-server-xvfb xdotool xclip dbus gnome-keyring glib2"
	python="python"
	package="binutils perl"
	windows="mingw-w64-gcc zip" # NSIS is not in the official repositories
	installed() { pacman -Q "$1" >/dev/null 2>&1; }
	install="pacman -S --needed --noconfirm"
else
	echo "Wick needs gcc and the OpenGL and X11 headers; its tests also Xvfb, xdotool, xclip, D-Bus and gnome-keyring. Install any that the build asks for." >&2
	exit 0
fi

missing=""
for purpose in "$@"; do
	case $purpose in
	build) wanted=$build ;;
	test) wanted=$test ;;
	python) wanted=$python ;;
	package) wanted=$package ;;
	windows) wanted=$windows ;;
	esac
	for name in $wanted; do
		installed "$name" || missing="$missing $name"
	done
done
[ -n "$missing" ] || exit 0

echo "Installing missing system packages:$missing"
if [ "$(id -u)" = 0 ]; then
	sh -c "$install$missing"
else
	sudo sh -c "$install$missing"
fi
