# For a throwaway Windows machine with a toolkit and Visual Studio: it deletes the instance's CUDA files.
param([Parameter(Mandatory)] [string] $Program, [Parameter(Mandatory)] [string] $Toolset)
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
if (-not $env:CI) { throw 'This changes Visual Studio, so it runs only where CI is set.' }

# Where no installed toolset fits, the command in the refusal must add one.
$PSNativeCommandUseErrorActionPreference = $false
$answer = & $Program --host $Toolset --json | ConvertFrom-Json
$PSNativeCommandUseErrorActionPreference = $true
if (-not $answer.toolchain) {
  $command = [regex]::Match($answer.findings[0].remedy, '`(& .+)`').Groups[1].Value
  Invoke-Expression "$command --quiet --norestart | Out-Default"
}
$env:CUDAPICK_HOST = $Toolset

$toolchain = (& $Program --json | ConvertFrom-Json).toolchain
$studio = $toolchain.host.cxx -replace '\\VC\\Tools\\MSVC\\.*'
Remove-Item "$studio\MSBuild\Microsoft\VC\v1*\BuildCustomizations\*CUDA*"
$project = Resolve-Path "$PSScriptRoot\project"
$work = Join-Path $env:RUNNER_TEMP 'cudapick (test)'
$release = [version] $toolchain.toolkit.version
$expected = $release.Major * 1000 + $release.Minor * 10

function Assert-NoToolset([string] $folder) {
  $PSNativeCommandUseErrorActionPreference = $false
  $log = cmake -S $project -B "$work\$folder" 2>&1 | Out-String
  if ($log -notmatch 'No CUDA toolset found') { throw "Expected the error, and got: $log" }
}

function Assert-Built([string] $file) {
  $printed = & "$work\$file"
  if ($printed -ne "$expected") { throw "$file has the headers of $printed, not $expected" }
}

Assert-NoToolset plain

& $Program run '--' cmake -S $project -B "$work\steered" -T host=x64
cmake --build "$work\steered" --config Release
Assert-Built steered\Release\probe.exe
$audit = & $Program audit "$work\steered" | Out-String
if ($audit -notmatch 'headers') { throw "The .tlog files were not read: $audit" }

& $Program run '--' cmake -S $project -B "$work\ninja" -G Ninja
& $Program run '--' cmake --build "$work\ninja"
Assert-Built ninja\probe.exe

& $Program doctor --fix --yes
cmake -S $project -B "$work\repaired" -T "$Toolset,version=$($toolchain.host.version)"
cmake --build "$work\repaired" --config Release
Assert-Built repaired\Release\probe.exe

& $Program doctor --undo --yes
Assert-NoToolset undone

# As for a user with a space in their name.
$env:TMP = $env:TEMP = (New-Item -ItemType Directory -Force "$work\John Smith").FullName
& $Program env --shell powershell | Invoke-Expression
nvcc "$project\probe.cu" -o "$work\bare.exe"
Assert-Built bare.exe
