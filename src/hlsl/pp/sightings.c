// The log that an analysis reads.
#include "hlsl/pp/sightings.h"

void add_sighting(Job *job, SightKind kind, SourceLoc loc, uint32_t detail, const void *thing) {
    enum { MAX_SIGHTINGS = 1 << 22 };
    if (job->sightings->log.count == MAX_SIGHTINGS)
        job_fatal(job, loc, "the analysis passes the limit of %d names", MAX_SIGHTINGS);
    vec_push(&job->arena, &job->sightings->log, (Sighting){kind, loc, detail, thing});
}
