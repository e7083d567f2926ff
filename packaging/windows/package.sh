#!/bin/sh
# Cross-builds the Windows installer and a portable zip, with mingw and NSIS.
set -eu
# shellcheck source=packaging/release.sh
. packaging/release.sh

name=wick-$VERSION-windows-amd64
tree=$STAGE/$name
numbers=${VERSION%%-*}.0
export GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc

# The linker is handed the resources, so that no .syso file lands in the checkout.
fill packaging/windows/wick.rc | sed "s/@NUMBERS@/$(echo "$numbers" | tr . ,)/" >"$STAGE/wick.rc"
x86_64-w64-mingw32-windres "$STAGE/wick.rc" "$STAGE/resources.o"
CGO_ENABLED=1 compile "$tree/wick.exe" . "-H windowsgui -extldflags '$STAGE/resources.o'"
CGO_ENABLED=0 compile "$tree/wick.com" ./packaging/windows/terminal
cp assets/licences.txt "$tree/third-party-licences.txt"
sh packaging/windows/sign.sh "$tree/wick.exe"
sh packaging/windows/sign.sh "$tree/wick.com"

(cd "$STAGE" && zip -q -r -9 "$name.zip" "$name" && mv "$name.zip" "$DIST")
makensis -V2 -WX -DVERSION="$VERSION" -DNUMBERS="$numbers" -DTREE="$tree" -DOUTPUT="$DIST/$name-setup.exe" packaging/windows/installer.nsi
checksums
