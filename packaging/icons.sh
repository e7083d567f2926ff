#!/bin/sh
# Makes the Windows and macOS icons again after assets/icon.svg has changed.
# It needs Debian's librsvg2-bin, icoutils and icnsutils.
set -eu
cd "$(dirname "$0")/.."
sizes=$(mktemp -d)
trap 'rm -rf "$sizes"' EXIT

for size in 16 24 32 48 64 128 256 512 1024; do
	rsvg-convert -w $size -h $size -o "$sizes/$size.png" assets/icon.svg
done
icotool -c -o packaging/windows/wick.ico "$sizes/16.png" "$sizes/24.png" "$sizes/32.png" "$sizes/48.png" "$sizes/64.png" -r "$sizes/256.png"
png2icns packaging/macos/wick.icns "$sizes/16.png" "$sizes/32.png" "$sizes/256.png" "$sizes/512.png" "$sizes/1024.png"
