<#
.SYNOPSIS
Runs Exchange Operator's engine at boot, under the operator's own account.

.DESCRIPTION
Run it as an administrator. The task logs on with the account's password, because only then can
it read that account's Credential Manager. Run it again after the password has changed.
#>
param(
    [string]$Program = (Get-Command exchange-operator).Source,
    [pscredential]$Account = (Get-Credential -UserName "$env:USERDOMAIN\$env:USERNAME" -Message "The operator's account")
)
$ErrorActionPreference = 'Stop'

$action = New-ScheduledTaskAction -Execute (Resolve-Path $Program).Path -Argument 'run'
$trigger = New-ScheduledTaskTrigger -AtStartup
$settings = New-ScheduledTaskSettingsSet -MultipleInstances IgnoreNew -ExecutionTimeLimit ([TimeSpan]::Zero) `
    -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable -Priority 5 `
    -RestartCount 999 -RestartInterval (New-TimeSpan -Minutes 1)

Register-ScheduledTask -TaskName 'Exchange Operator' -Action $action -Trigger $trigger -Settings $settings `
    -User $Account.UserName -Password $Account.GetNetworkCredential().Password -Force
