// Usage: rtc SOURCE OUTPUT OPTIONS...
// Compiles the file SOURCE through NVRTC, or through hipRTC with -DHIP. It prints the log to stderr.

#include <stdio.h>
#include <stdlib.h>

// The two libraries have the same interface, and NVRTC's package has no header.
#ifdef HIP
#define RTC(name) hiprtc##name
#define RESULT(suffix) hiprtcGetCode##suffix
#else
#define RTC(name) nvrtc##name
#define RESULT(suffix) nvrtcGetPTX##suffix
#endif
int RTC(CreateProgram)(void **program, const char *text, const char *name, int, void *, void *);
int RTC(CompileProgram)(void *program, int count, const char **options);
int RTC(GetProgramLogSize)(void *program, size_t *size), RTC(GetProgramLog)(void *program, char *log);
int RESULT(Size)(void *program, size_t *size), RESULT()(void *program, char *code);

int main(int count, const char **arguments) {
  FILE *input = count > 2 ? fopen(arguments[1], "r") : NULL;
  char *text = NULL;
  size_t size = 0;
  void *program;
  if (!input || getdelim(&text, &size, 0, input) < 0 || RTC(CreateProgram)(&program, text, "kernel.cu", 0, NULL, NULL))
    return 1;
  int failed = RTC(CompileProgram)(program, count - 3, arguments + 3);

  RTC(GetProgramLogSize)(program, &size);
  char *log = calloc(size + 1, 1);
  RTC(GetProgramLog)(program, log);
  fputs(log, stderr);
  if (failed || RESULT(Size)(program, &size))
    return 1;

  char *code = malloc(size);
#ifndef HIP
  size -= 1; // PTX ends in a NUL.
#endif
  FILE *output = fopen(arguments[2], "wb");
  return RESULT()(program, code) || !output || !fwrite(code, size, 1, output) || fclose(output);
}
