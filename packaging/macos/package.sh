#!/bin/sh
# Builds a universal Wick.app in a .dmg. MACOS_IDENTITY names a Developer ID to sign with,
# and MACOS_NOTARY_PROFILE a notarytool profile. Without them the signature is ad hoc.
set -eu
[ "$(uname)" = Darwin ] || {
	echo "The macOS package needs Apple's tools, so it can be built only on a Mac." >&2
	exit 1
}
# shellcheck source=packaging/release.sh
. packaging/release.sh

app=$STAGE/volume/Wick.app
image=$DIST/wick-$VERSION-macos-universal.dmg
oldest=12.0 # as for Go itself
export CGO_ENABLED=1 CGO_CFLAGS="-O2 -mmacosx-version-min=$oldest" CGO_LDFLAGS="-mmacosx-version-min=$oldest"

for arch in amd64 arm64; do
	GOARCH=$arch compile "$STAGE/wick-$arch" .
done
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"
lipo -create -output "$app/Contents/MacOS/wick" "$STAGE/wick-amd64" "$STAGE/wick-arm64"
fill packaging/macos/Info.plist | sed "s/@OLDEST@/$oldest/" >"$app/Contents/Info.plist"
cp packaging/macos/wick.icns "$app/Contents/Resources"
cp assets/licences.txt "$app/Contents/Resources/third-party-licences.txt"
codesign --force --sign "${MACOS_IDENTITY:--}" ${MACOS_IDENTITY:+--options runtime --timestamp} "$app"
codesign --verify --strict "$app"

ln -s /Applications "$STAGE/volume/Applications"
hdiutil create -ov -volname Wick -srcfolder "$STAGE/volume" -fs HFS+ -format ULMO "$image"
if [ -n "${MACOS_IDENTITY:-}" ]; then
	codesign --sign "$MACOS_IDENTITY" --timestamp "$image"
fi
if [ -n "${MACOS_NOTARY_PROFILE:-}" ]; then
	xcrun notarytool submit "$image" --wait --keychain-profile "$MACOS_NOTARY_PROFILE" ${MACOS_NOTARY_KEYCHAIN:+--keychain "$MACOS_NOTARY_KEYCHAIN"}
	xcrun stapler staple "$image" # which fails if Apple refused it
fi
checksums
