# What the command reads and writes.
given("my lib/tone$#é.h" "#pragma once\ntone\n")
given(a.hlsl "#include <tone$#é.h>\n#include \"my lib/../my lib/tone$#é.h\"\nend\n")
set(text "#line 1 \"a.hlsl\"\n#line 1 \"my lib/tone$#é.h\"\n\ntone\n#line 3 \"a.hlsl\"\nend\n")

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
umber(-P a.i STATUS 2 SAYS "would replace the input")
expect_file(a.i "${text}")
expect_no_file(bad.d)
expect_no_file(.umber*)

# Build caches learn of a file from its mark, even if it gives no text.
given(inc/macros.h "#include \"empty.h\"\n#define A 1\n")
given(inc/empty.h "")
given(marks.hlsl "#include <macros.h>\n")
umber(-P marks.hlsl "-I.\\inc")
expect_file(marks.i "#line 1 \"marks.hlsl\"\n#line 1 \"./inc/macros.h\"\n#line 1 \"./inc/empty.h\"\n\n")

if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  given(case.hlsl "#include \"My Lib\\TONE$#é.h\"\n")
  umber(-P case.hlsl STATUS 1 SAYS "'my lib/tone.#é.h' differs only in letter case")
endif()
