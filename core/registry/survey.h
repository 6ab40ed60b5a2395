#pragma once

#include "registry/remote_repository.h"

namespace slipway::oci {

Result<SurveyPtr> surveyRepository(RemoteRepository& repository, const SurveyQuery& query, const Call& call);

/// Whether a failure says something about the image itself, as opposed to the way to its registry.
bool isImageFault(const Diagnostic& failure);

} // namespace slipway::oci
