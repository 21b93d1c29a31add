// A shader record, under either vendor's name; a clock; and printf.
//! compile lib_6_3
//! flags -fspv-target-env=vulkan1.2
//! spirv: lists %record = OpVariable %\w+ ShaderRecordBuffer
//! spirv: lists %older_record = OpVariable %\w+ ShaderRecordBuffer
//! spirv: lists OpReadClockKHR %ulong %uint_3
//! spirv: lists (?s)OpExtInstImport "NonSemantic.DebugPrintf".*OpString "%u and %u"
struct Record { uint value; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;
[[vk::shader_record_nv]] ConstantBuffer<Record> older_record;

[shader("raygeneration")]
void first() { printf("%u and %u", record.value, uint(vk::ReadClock(vk::SubgroupScope))); }

[shader("raygeneration")]
void second() { printf("%u", older_record.value); }
