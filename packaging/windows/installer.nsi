; Installs for one user, without administrator rights. Neither it nor the uninstaller touches the user's data.
Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Wick"
Name "Wick"
BrandingText "Wick ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Wick"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
VIProductVersion "${NUMBERS}"
!finalize 'sh sign.sh "%1"' = 0
!uninstfinalize 'sh sign.sh "%1"' = 0

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WordFunc.nsh
!define MUI_ICON wick.ico
!define MUI_UNICON wick.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\wick.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Wick will be removed. Your charts, chats and settings stay in $APPDATA\Wick, and your keys in the Credential Manager."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

VIAddVersionKey ProductName "Wick"
VIAddVersionKey FileDescription "Wick setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey ProductVersion "${VERSION}"
!pragma warning disable 9100 ; there is no copyright line

; A running program cannot be opened for writing. Stopping here leaves the old version whole.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\wick.exe"
    ClearErrors
    FileOpen $0 "$INSTDIR\wick.exe" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Wick is running. Close it, and any program that uses it as an MCP server." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Adds (+) or removes (-) the folder in the user's Path, so that "wick" works in a terminal.
; NSIS reads a long value as empty and cuts a long string short, so such a Path is left alone.
!macro ChangePath SIGN
  ClearErrors
  ReadRegStr $0 HKCU Environment Path
  StrLen $1 "$0;$INSTDIR;;"
  ${If} $0 == ""
    ${For} $2 0 9999
      EnumRegValue $3 HKCU Environment $2
      ${If} $3 == ""
        ${Break}
      ${ElseIf} $3 == "Path"
      ${AndIf} ${Errors}
        StrCpy $1 ${NSIS_MAX_STRLEN}
        ${Break}
      ${EndIf}
    ${Next}
  ${EndIf}
  ${If} $1 < ${NSIS_MAX_STRLEN}
    ${WordAdd} $0 ";" "${SIGN}$INSTDIR" $0
    WriteRegExpandStr HKCU Environment Path $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  ${Else}
    DetailPrint "Your Path is too long to change safely. Add or remove $INSTDIR yourself."
  ${EndIf}
!macroend

Section
  !insertmacro WaitUntilClosed
  SetOutPath $INSTDIR
  File "${TREE}/wick.exe" "${TREE}/wick.com" "${TREE}/third-party-licences.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Wick.lnk" "$INSTDIR\wick.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Wick"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\wick.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  !insertmacro ChangePath +
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro ChangePath -
  Delete "$INSTDIR\wick.exe"
  Delete "$INSTDIR\wick.com"
  Delete "$INSTDIR\third-party-licences.txt"
  Delete "$INSTDIR\uninstall.exe"
  Delete "$SMPROGRAMS\Wick.lnk"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
