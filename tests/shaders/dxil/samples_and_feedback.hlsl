// Each argument reaches its place in the operation.
//! compile ps_6_5 main
//! lists renderTargetGetSampleCount\(i32 77\)
//! lists renderTargetGetSamplePosition\(i32 76, i32 3\)
//! lists texture2DMSGetSamplePosition\(i32 75, \S+ %\d+, i32 2\)
//! lists \(i32 174, (\S+ %\d+, ){3}float 1\S+, float 2\S+, float undef, float undef, float 3\S+\)
//! lists \(i32 175, (\S+ %\d+, ){3}float 1\S+, float 2\S+, float undef, float undef, float 4\S+, float 3
//! lists \(i32 176, (\S+ %\d+, ){3}float 1\S+, float 2\S+, float undef, float undef, float 5\S+\)
//! lists \(i32 177, .*undef, float 6\S+, float 7\S+, float undef, float 8\S+, float 9\S+, float undef, float 3
Texture2DMS<float> samples;
Texture2D<float> image;
SamplerState filter;
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;

float2 main() : SV_Target {
    float2 at = float2(1, 2);
    feedback.WriteSamplerFeedback(image, filter, at, 3);
    feedback.WriteSamplerFeedbackBias(image, filter, at, 4, 3);
    feedback.WriteSamplerFeedbackLevel(image, filter, at, 5);
    feedback.WriteSamplerFeedbackGrad(image, filter, at, float2(6, 7), float2(8, 9), 3);
    return GetRenderTargetSampleCount() * GetRenderTargetSamplePosition(3) +
           samples.GetSamplePosition(2);
}
