// Failures that only a device shows. BAD_LAUNCH=N:WHAT spoils the Nth launch, where WHAT is `hang`
// or a status. BAD_PLAN=N crashes the Nth first phase of CeluV3. BAD_COPY=SIZE changes the second
// float32 of any download of that many bytes.
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

template <typename... Arguments>
static int CallReal(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

static bool Names(const char* variable, long number) {
  const char* value = getenv(variable);
  return value && atol(value) == number;
}

extern "C" int aclrtSynchronizeStream(void* stream) {
  static int launches = 0;
  if (!Names("BAD_LAUNCH", ++launches)) return CallReal(__func__, stream);
  const char* what = strchr(getenv("BAD_LAUNCH"), ':') + 1;
  while (strcmp(what, "hang") == 0) pause();
  return atoi(what);
}

extern "C" int aclnnCeluV3GetWorkspaceSize(void* self, double alpha, void* out, void* size,
                                           void* executor) {
  static int plans = 0;
  if (Names("BAD_PLAN", ++plans)) raise(SIGFPE);
  return CallReal(__func__, self, alpha, out, size, executor);
}

extern "C" int aclrtMemcpy(char* target, size_t room, void* source, size_t size, int kind) {
  constexpr int kDeviceToHost = 2;
  const int status = CallReal(__func__, target, room, source, size, kind);
  if (kind == kDeviceToHost && Names("BAD_COPY", size)) target[4] ^= 1;
  return status;
}
