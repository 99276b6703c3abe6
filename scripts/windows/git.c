/* Lets a test under Wine run the machine's own git, through git.sh, whose path is given as BRIDGE.
 *
 * Wine can start a Unix program, but can neither wait for it nor read what it prints. So this writes a shell script
 * that leaves git's output and status in files, and waits for those.
 */

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

enum { MOST_BYTES = 4096, MOST_WAITS = 12000 };

/* As one word of the shell. */
static void put_word(FILE *script, const wchar_t *word) {
  char text[MOST_BYTES];
  WideCharToMultiByte(CP_UTF8, 0, word, -1, text, sizeof text, NULL, NULL);
  fputs(" '", script);
  for (const char *bytes = text; *bytes; bytes++) {
    if (*bytes == '\'') fputs("'\\'", script);
    fputc(*bytes, script);
  }
  fputc('\'', script);
}

static void pass_on(const wchar_t *stem, const wchar_t *ending, FILE *to) {
  wchar_t path[MAX_PATH];
  swprintf(path, MAX_PATH, L"%ls%ls", stem, ending);
  FILE *file = _wfopen(path, L"rb");
  _setmode(_fileno(to), _O_BINARY);
  for (int byte; (byte = fgetc(file)) != EOF;) fputc(byte, to);
  fclose(file);
  DeleteFileW(path);
}

int wmain(int count, wchar_t **words) {
  wchar_t stem[MAX_PATH], path[MAX_PATH], line[2 * MAX_PATH];
  GetTempFileNameW(L"Z:\\tmp", L"git", 0, stem);
  FILE *script = _wfopen(stem, L"wb");
  fputs("export PATH=/usr/local/bin:/usr/bin; bash '" BRIDGE "'", script);
  put_word(script, _wgetcwd(path, MAX_PATH));
  put_word(script, _wgetenv(L"USERPROFILE"));
  for (int at = 1; at < count; at++) put_word(script, words[at]);
  fputs(" >\"$0.out\" 2>\"$0.err\" </dev/null\necho $? >\"$0.part\"; mv \"$0.part\" \"$0.status\"\n", script);
  fclose(script);

  STARTUPINFOW start = {.cb = sizeof start};
  PROCESS_INFORMATION process;
  swprintf(line, 2 * MAX_PATH, L"sh /tmp/%ls", wcsrchr(stem, L'\\') + 1);
  CreateProcessW(L"Z:\\bin\\sh", line, NULL, NULL, FALSE, 0, NULL, NULL, &start, &process);

  FILE *status = NULL;
  swprintf(path, MAX_PATH, L"%ls.status", stem);
  for (int waits = 0; waits < MOST_WAITS && !(status = _wfopen(path, L"r")); waits++) Sleep(5);
  int code = 1;
  if (!status || fscanf(status, "%d", &code) != 1) {
    fputs("the machine's git did not answer\n", stderr);
    return 1;
  }
  fclose(status);
  pass_on(stem, L".out", stdout);
  pass_on(stem, L".err", stderr);
  DeleteFileW(path);
  DeleteFileW(stem);
  return code;
}
