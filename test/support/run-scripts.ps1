# Runs each script of a JSON list in a folder of its own, and prints the commands that it looked up and its output.
param($Path)

$prelude = {
    param($names, $case)
    Set-Location -LiteralPath $case.cwd
    $global:PSNativeCommandArgumentPassing = $case.passing
    $ExecutionContext.InvokeCommand.PostCommandLookupAction = {
        param($name, $lookup)
        $names.Add($lookup.Command.CommandType -eq 'Alias' ? $lookup.Command.Definition : $lookup.Command.Name)
    }.GetNewClosure()
}
foreach ($case in [IO.File]::ReadAllText($Path) | ConvertFrom-Json) {
    $env:PATH = $case.bin
    $env:STUB_LOG = $case.log
    [Environment]::CurrentDirectory = $case.cwd
    $shell ??= [powershell]::Create([initialsessionstate]::CreateDefault2())
    $names = [Collections.Generic.List[string]]::new()
    $null = $shell.AddScript("$prelude", $true).AddArgument($names).AddArgument($case).Invoke()
    $shell.Commands.Clear()
    $output = [Management.Automation.PSDataCollection[psobject]]::new()
    $nothing = [Management.Automation.PSDataCollection[psobject]]::new()
    $nothing.Complete()
    if (-not $shell.AddScript($case.script).BeginInvoke($nothing, $output).AsyncWaitHandle.WaitOne(20000)) {
        [Console]::Error.WriteLine("this script does not end:`n$($case.script)")
        [Environment]::Exit(1)
    }
    [Console]::WriteLine((ConvertTo-Json @{ names = @($names); output = "$output" } -Compress))
    $shell.Commands.Clear()
    # A new session takes long, and only its variables can be reset.
    if ($case.script -match 'function|alias') { $shell = $null } else { $shell.Runspace.ResetRunspaceState() }
}
