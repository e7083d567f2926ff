# shellcheck shell=sh
# What the three package.sh scripts share. They run from the top of the checkout, and write only to dist/.

VERSION=$(sed -n 's/^Version = "\(.*\)"/\1/p' FyneApp.toml)
ID=$(sed -n 's/^ID = "\(.*\)"/\1/p' FyneApp.toml)
DIST=$PWD/dist
STAGE=$(mktemp -d)
export VERSION ID DIST STAGE
trap 'rm -rf "$STAGE"' EXIT
trap 'exit 130' INT TERM
umask 022
mkdir -p "$DIST"
echo "Packaging Wick $VERSION. The first time takes several minutes."

# compile OUTPUT PACKAGE [LINKER FLAGS]
compile() {
	go build -trimpath -ldflags "-s -w ${3:-}" -o "$1" "$2"
}

# fill TEMPLATE prints a file with @VERSION@ and @ID@ replaced.
fill() {
	sed -e "s/@VERSION@/$VERSION/g" -e "s/@ID@/$ID/g" "$1"
}

# checksums covers every package of this version in dist/, whichever script made it.
checksums() {
	(cd "$DIST" && shasum -a 256 wick[-_]"$VERSION"[-_]* | tee SHA256SUMS)
}
