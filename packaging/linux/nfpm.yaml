# Sources are relative to the tree that package.sh stages.
name: wick
version: ${VERSION}
arch: ${ARCH}
maintainer: ${MAINTAINER}
section: misc
description: |-
  Trading assistant: a live chart beside a chat
  The assistant reads market data through tools, draws on the chart and
  prepares orders for your approval.
contents:
  - {src: bin/wick, dst: /usr/bin/wick}
  - {src: share/applications/*, dst: /usr/share/applications/}
  - {src: share/metainfo/*, dst: /usr/share/metainfo/}
  - {src: share/icons/hicolor/256x256/apps/*, dst: /usr/share/icons/hicolor/256x256/apps/}
  - {src: share/icons/hicolor/scalable/apps/*, dst: /usr/share/icons/hicolor/scalable/apps/}
  - {dst: /usr/share/doc/wick, type: dir}
  - {src: share/doc/wick/*, dst: /usr/share/doc/wick/}
  - {src: share/bash-completion/completions/wick, dst: /usr/share/bash-completion/completions/wick}
  - {src: share/fish/vendor_completions.d/wick.fish, dst: /usr/share/fish/vendor_completions.d/wick.fish}
  - {src: share/zsh/site-functions/_wick, dst: /usr/share/zsh/vendor-completions/_wick, packager: deb}
  - {src: share/zsh/site-functions/_wick, dst: /usr/share/zsh/site-functions/_wick, packager: rpm}
# Only libGL and libX11 are linked. The other X libraries are loaded at run time, so no tool would find them.
overrides:
  deb:
    depends:
      - libc6 (>= ${GLIBC})
      - ca-certificates
      - libgl1
      - libx11-6
      - libxcursor1
      - libxi6
      - libxinerama1
      - libxrandr2
      - libxrender1
      - libxxf86vm1
    recommends:
      - gnome-keyring | kwallet6 | libkf5wallet-bin | keepassxc
      - xclip
      - wl-clipboard
      - xdg-utils
    suggests: [python3]
  rpm:
    depends:
      - libc.so.6(GLIBC_${GLIBC})(64bit)
      - ca-certificates
      - libGL.so.1()(64bit)
      - libX11.so.6()(64bit)
      - libXcursor.so.1()(64bit)
      - libXi.so.6()(64bit)
      - libXinerama.so.1()(64bit)
      - libXrandr.so.2()(64bit)
      - libXrender.so.1()(64bit)
      - libXxf86vm.so.1()(64bit)
    recommends: [xclip, wl-clipboard, xdg-utils]
    suggests: [gnome-keyring, python3]
