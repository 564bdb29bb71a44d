@echo off
rem Runs the steelyard command. Java expands lib\* itself, which keeps the line below cmd's limit of 8,191 characters.
setlocal DisableDelayedExpansion
set "java=java.exe"
if not defined JAVA_HOME goto run

rem JAVA_HOME is often set with quotes round it.
set "java=%JAVA_HOME:"=%\bin\java.exe"
if exist "%java%" goto run
echo steelyard: cannot find "%java%": set JAVA_HOME to the folder of a JDK, 17 or later>&2
exit /b 1

:run
"%java%" -Dsun.misc.unsafe.memory.access=allow %JAVA_OPTS% -cp "%~dp0..\lib\*" dev.steelyard.cli.Steelyard %*
exit /b %ERRORLEVEL%
