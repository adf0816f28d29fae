// What a test of the driver includes: GoogleTest, and a fixture with a Rig's members.
//
//   using Events = weft::test::Fixture;
//   TEST_F(Events, NeedAContext) { ... }
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/rig.h"

namespace weft::test {

class Fixture : public testing::Test, public Rig {};

}  // namespace weft::test

#define EXPECT_OK(call) EXPECT_EQ(call, CL_SUCCESS) << lastMessage()
#define ASSERT_OK(call) ASSERT_EQ(call, CL_SUCCESS) << lastMessage()

// The call gives `code`, and the context's callback is sent one message, with `words` in it.
#define EXPECT_REFUSED(call, code, words)                      \
  do {                                                         \
    const size_t messagesBefore = messages().size();           \
    EXPECT_EQ(call, code);                                     \
    EXPECT_EQ(messages().size(), messagesBefore + 1) << #call; \
    EXPECT_THAT(lastMessage(), testing::HasSubstr(words));     \
  } while (false)
