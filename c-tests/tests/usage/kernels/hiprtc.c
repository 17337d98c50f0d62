// Usage: hiprtc SOURCE OUTPUT OPTIONS...
// Compiles the text SOURCE through hipRTC, prints the log to stderr, and writes the code object.

#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, const char **arguments) {
  hiprtcProgram program;
  if (count < 3 || hiprtcCreateProgram(&program, arguments[1], "kernel.hip", 0, NULL, NULL))
    return 1;
  hiprtcResult failed = hiprtcCompileProgram(program, count - 3, arguments + 3);

  size_t size = 0;
  hiprtcGetProgramLogSize(program, &size);
  char *log = calloc(size + 1, 1);
  hiprtcGetProgramLog(program, log);
  fputs(log, stderr);
  if (failed || hiprtcGetCodeSize(program, &size))
    return 1;

  char *code = malloc(size);
  FILE *output = fopen(arguments[2], "wb");
  return hiprtcGetCode(program, code) || !output || !fwrite(code, size, 1, output) || fclose(output);
}
