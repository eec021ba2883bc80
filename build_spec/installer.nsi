; Packs the desktop folder into one installer for the current user. It needs no administrator.
;     makensis -INPUTCHARSET UTF8 -DFOLDER=… -DVERSION=… -DINSTALLER=… build_spec/installer.nsi
; The data lives elsewhere, and neither installing nor uninstalling touches it.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
    Target amd64-unicode ; runs under a 64-bit Wine too
!else
    Unicode true
!endif
ManifestDPIAware true
RequestExecutionLevel user

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ExchangeOperator"
!define WINDOW "$INSTDIR\exchange-operator-window.exe"
!define OLDEST_BUILD 17763 ; Windows 10 1809 and Server 2019, as Qt needs

Name "$(Product)"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Exchange Operator"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "Exchange Operator ${VERSION}"

!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian

LangString Product ${LANG_ENGLISH} "Exchange Operator"
LangString Product ${LANG_RUSSIAN} "Оператор обмена"
LangString TooOld ${LANG_ENGLISH} "This program needs Windows 10 1809, Windows Server 2019 or newer."
LangString TooOld ${LANG_RUSSIAN} "Нужна Windows 10 1809, Windows Server 2019 или новее."
LangString InUse ${LANG_ENGLISH} "The program is running. Stop the exchange, quit the program, and retry."
LangString InUse ${LANG_RUSSIAN} "Программа запущена. Остановите обмен, выйдите из программы и повторите."
LangString DataStays ${LANG_ENGLISH} "The program will be removed. Its data, settings and passwords stay."
LangString DataStays ${LANG_RUSSIAN} "Программа будет удалена. Данные, настройки и пароли сохранятся."

; A program that runs cannot be opened for writing. A silent call then ends with status 2.
!macro WaitUntilClosed file
    ${DoWhile} ${FileExists} "${file}"
        ClearErrors
        FileOpen $0 "${file}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Only what an installer has put there, as the folder may hold the user's files too.
!macro RemoveProgram
    !insertmacro WaitUntilClosed "$INSTDIR\exchange-operator.exe"
    !insertmacro WaitUntilClosed "${WINDOW}"
    ${If} ${FileExists} "$INSTDIR\exchange-operator.exe"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "$INSTDIR\exchange-operator.exe"
    Delete "${WINDOW}"
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} ${OLDEST_BUILD}
        MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\$(Product).lnk" "${WINDOW}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "$(Product)"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    ReadRegStr $0 HKCU "${UNINSTALL_KEY}" DisplayName
    Delete "$SMPROGRAMS\$0.lnk"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
