#!/bin/sh
# Signs a program in place, if WINDOWS_CERTIFICATE is the path of a PKCS #12 file.
# Its password is in WINDOWS_CERTIFICATE_PASSWORD, and WINDOWS_TIMESTAMP_URL may name a time-stamp server.
set -eu
[ -n "${WINDOWS_CERTIFICATE:-}" ] || exit 0

printf %s "${WINDOWS_CERTIFICATE_PASSWORD:-}" |
	osslsigncode sign -pkcs12 "$WINDOWS_CERTIFICATE" -readpass /dev/stdin -h sha256 -n Wick \
		${WINDOWS_TIMESTAMP_URL:+-ts "$WINDOWS_TIMESTAMP_URL"} -in "$1" -out "$1.signed"
mv "$1.signed" "$1"
