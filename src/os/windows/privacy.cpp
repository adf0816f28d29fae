#include "os/windows/privacy.h"

#include <aclapi.h>

namespace weft {
namespace {

struct User {
  User() {
    // This handle stands for the process's token.
    const auto token = reinterpret_cast<HANDLE>(-4);  // NOLINT(performance-no-int-to-ptr)
    if (DWORD size = 0; !GetTokenInformation(token, TokenUser, this, sizeof *this, &size))
      record.User.Sid = nullptr;
  }

  TOKEN_USER record;
  BYTE identifier[SECURITY_MAX_SID_SIZE];
};

// Its parts point to each other.
struct PrivateAttributes {
  PrivateAttributes() {
    InitializeAcl(&list.header, sizeof list, ACL_REVISION);
    if (currentUser())
      AddAccessAllowedAceEx(&list.header, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                            FILE_ALL_ACCESS, currentUser());
    InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION);
    SetSecurityDescriptorDacl(&descriptor, TRUE, &list.header, FALSE);
    // It inherits nothing from its folder.
    SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
  }

  struct {
    ACL header;
    ACCESS_ALLOWED_ACE entry;
    BYTE identifier[SECURITY_MAX_SID_SIZE];
  } list;
  SECURITY_DESCRIPTOR descriptor;
  SECURITY_ATTRIBUTES attributes = {sizeof attributes, &descriptor, FALSE};
};

bool isTrusted(PSID who) {
  return (currentUser() && EqualSid(who, currentUser())) ||
         IsWellKnownSid(who, WinLocalSystemSid) ||
         IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
         IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

// Without a list, everyone may do anything.
bool onlyTrustedMayWrite(ACL* list) {
  constexpr ACCESS_MASK changes = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                                  WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  if (!list) return false;
  for (DWORD i = 0; i < list->AceCount; ++i) {
    void* found = nullptr;
    if (!GetAce(list, i, &found)) return false;
    auto& entry = *static_cast<ACCESS_ALLOWED_ACE*>(found);
    if (entry.Header.AceType == ACCESS_DENIED_ACE_TYPE ||
        entry.Header.AceFlags & INHERIT_ONLY_ACE || !(entry.Mask & changes))
      continue;
    if (entry.Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !isTrusted(&entry.SidStart))
      return false;
  }
  return true;
}

}  // namespace

PSID currentUser() {
  static const User user;
  return user.record.User.Sid;
}

SECURITY_ATTRIBUTES* privateAttributes() {
  static PrivateAttributes own;
  return &own.attributes;
}

bool isPrivate(HANDLE file) {
  PSID owner = nullptr;
  ACL* list = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                      &owner, nullptr, &list, nullptr, &descriptor) != ERROR_SUCCESS)
    return false;
  const bool isSafe = owner && isTrusted(owner) && onlyTrustedMayWrite(list);
  LocalFree(descriptor);
  return isSafe;
}

}  // namespace weft
