#!/bin/sh
# Builds a .deb, an .rpm and a tarball for this computer's architecture. Its argument is the path of nfpm.
set -eu
nfpm=$1
# shellcheck source=packaging/release.sh
. packaging/release.sh

ARCH=$(go env GOARCH)
name=wick-$VERSION-linux-$ARCH
tree=$STAGE/$name

# put PATH writes standard input to a path under share/.
put() {
	mkdir -p "$(dirname "$tree/share/$1")"
	cat >"$tree/share/$1"
}

CGO_ENABLED=1 compile "$tree/bin/wick" .
fill packaging/linux/wick.desktop | put "applications/$ID.desktop"
fill packaging/linux/metainfo.xml | sed "s/@DATE@/$(date -u +%F)/" | put "metainfo/$ID.metainfo.xml"
put "icons/hicolor/256x256/apps/$ID.png" <assets/icon.png
put "icons/hicolor/scalable/apps/$ID.svg" <assets/icon.svg
put doc/wick/third-party-licences.txt <assets/licences.txt
"$tree/bin/wick" completion bash | put bash-completion/completions/wick
"$tree/bin/wick" completion fish | put fish/vendor_completions.d/wick.fish
"$tree/bin/wick" completion zsh | put zsh/site-functions/_wick
tar -C "$STAGE" --owner=0 --group=0 -czf "$DIST/$name.tar.gz" "$name"

# The program needs the newest C library that any of its symbols names.
GLIBC=$(objdump -T "$tree/bin/wick" | sed -n 's/.*GLIBC_\([0-9.]*\).*/\1/p' | sort -V | tail -n 1)
MAINTAINER=${MAINTAINER:-Wick}
export ARCH GLIBC MAINTAINER
config=$PWD/packaging/linux/nfpm.yaml
for format in deb rpm; do
	(cd "$tree" && "$nfpm" package --config "$config" --packager "$format" --target "$DIST")
done
checksums
