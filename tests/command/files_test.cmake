# What the command reads and writes.
given("my lib/tone$#é.h" "#pragma once\ntone\n")
given(a.hlsl "#include <tone$#é.h>\n#include \"my lib/../my lib/tone$#é.h\"\nend\n")
set(text "#line 2 \"my lib/tone$#é.h\"\ntone\n#line 3 \"a.hlsl\"\nend\n")

umber(-P -I "my lib" a.hlsl)
expect_file(a.i "${text}")
umber(-I "my lib" -P older.i a.hlsl -MD -MF out.d)
expect_file(older.i "${text}")
expect_file(out.d "older.i: a.hlsl \\\n  my\\ lib/tone$$\\#é.h\n")
umber(-M -I "my lib" a.hlsl -Fo a.spv PRINTS "^a.spv: a.hlsl")
expect_no_file(a.spv)

# A failure leaves old outputs whole, and nothing new but the messages.
given(bad.hlsl "#error no\n")
umber(-P bad.hlsl -Fi a.i -MF bad.d -Fe bad.txt STATUS 1)
expect_file(bad.txt "bad.hlsl:1:2: error: no\n#error no\n ^\n")
given(good.hlsl "new\n")
umber(-P good.hlsl -Fi a.i -MF missing/a.d STATUS 1 SAYS "cannot write 'missing/a.d'")
expect_file(a.i "${text}")
expect_no_file(bad.d)
expect_no_file(.umber*)

if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  umber(-P good.hlsl -Fi /dev/null)
  umber(-P good.hlsl -Fi /dev/stdout PRINTS "new")
  umber(-P good.hlsl -Fi /dev/full STATUS 1 SAYS "cannot write")
  file(CREATE_LINK a.i "${FOLDER}/link.i" SYMBOLIC)
  umber(-P good.hlsl -Fi link.i)
  expect_file(a.i "#line 1 \"good.hlsl\"\nnew\n")

  given(case.hlsl "#include \"My Lib\\TONE$#é.h\"\n")
  umber(-P case.hlsl STATUS 1 SAYS "'my lib/tone.#é.h' differs only in letter case")
endif()
