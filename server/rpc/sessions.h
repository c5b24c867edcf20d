#ifndef PHASOR_RPC_SESSIONS_H_
#define PHASOR_RPC_SESSIONS_H_

#include <memory>

#include "rpc/session.h"

// The kinds of Session. Each has a source file of its own.
namespace phasor::rpc {

// What a streamed message carries at most, well within a stock client's limit of 4 MiB.
inline constexpr int64_t kChunkBytes = runtime::PinnedPool::kBlockBytes;

// Any unary operation, and Run.
std::shared_ptr<Session> NewOperationSession(const Session::Origin& origin);

std::shared_ptr<Session> NewMultisliceSession(const Session::Origin& origin);
std::shared_ptr<Session> NewExchangeSession(const Session::Origin& origin);
std::shared_ptr<Session> NewUploadSession(const Session::Origin& origin);
std::shared_ptr<Session> NewDownloadSession(const Session::Origin& origin);

// These answer at once, and share simple_sessions.cc.
std::shared_ptr<Session> NewRenewSession(const Session::Origin& origin);
std::shared_ptr<Session> NewReleaseSession(const Session::Origin& origin);
std::shared_ptr<Session> NewCreateRegionSession(const Session::Origin& origin);
std::shared_ptr<Session> NewGetInfoSession(const Session::Origin& origin);

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_SESSIONS_H_
