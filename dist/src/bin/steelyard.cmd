@echo off
rem Runs the steelyard command. Java expands lib\* itself, which keeps the line below cmd's limit of 8,191 characters.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" -Dsun.misc.unsafe.memory.access=allow %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.steelyard.cli.Steelyard %*
exit /b %ERRORLEVEL%
