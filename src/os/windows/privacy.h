// Who may change a file: Windows's counterpart of an owner and a mode.
#pragma once

#include <windows.h>

namespace weft {

// The user that the process runs as. Null if Windows does not say.
PSID currentUser();

// For a new file or folder, to which no other user then has access.
SECURITY_ATTRIBUTES* privateAttributes();

// Whether none but this user, the administrators and the system can change it. The handle has the
// right READ_CONTROL.
bool isPrivate(HANDLE file);

}  // namespace weft
