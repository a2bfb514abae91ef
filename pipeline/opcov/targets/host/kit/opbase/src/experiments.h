// Makes an API meet failures and chips that it otherwise never would.
#pragma once

namespace opcov::host {

// Every runtime call that can fail asks this first, and fails if it is true.
bool FailsOnRequest(const char* call);
void RestartFallibleCalls();
bool FailureIsRequested();

bool IsPosing();

}  // namespace opcov::host
