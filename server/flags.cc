#include "flags.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "runtime/text.h"

namespace phasor {
namespace {

using runtime::kGiB;
using runtime::kKiB;

constexpr int kUsageError = 2;
constexpr char kCommands[] = "Options";  // The heading of the flags that are no settings.
constexpr double kDaySeconds = 24 * 60 * 60;

// Turns "512M", "1.5GiB" or "4096" into a number of bytes. Every unit is a power of 1024.
CLI::Validator SizeFrom(int64_t least, int64_t most = int64_t{1} << 50) {
  const auto to_bytes = [=](std::string& text) -> std::string {
    const size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text.substr(end)));
    double bytes = 0;
    bool known = unit.empty() || unit == "b";
    double scale = 1;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
      if (known) break;
      scale *= kKiB;
      known =
          unit == prefix || unit == prefix + "b" || unit == prefix + "i" || unit == prefix + "ib";
    }
    if (!known || !absl::SimpleAtod(text.substr(0, end), &bytes) || bytes * scale < least ||
        bytes * scale > most) {
      return absl::StrFormat("%s is no size from %s to %s; write it like 512M or 1.5G", text,
                             runtime::FormatBytes(least), runtime::FormatBytes(most));
    }
    text = std::to_string(static_cast<int64_t>(bytes * scale));
    return "";
  };
  return {to_bytes, ""};
}

// Adds flags under one heading of the help.
class Group {
 public:
  Group(CLI::App& app, const char* heading) : app_(app), heading_(heading) {}

  template <typename T>
  CLI::Option* Add(const std::string& name, const char* type, T& value, const char* help) {
    return app_.add_option(name, value, help)
        ->group(heading_)
        ->type_name(type)
        ->capture_default_str();
  }

  void AddSwitch(const std::string& name, bool& value, const char* help) {
    app_.add_flag(name, value, help)->group(heading_);
  }

  void AddSize(const std::string& name, int64_t& value, const char* help,
               const CLI::Validator& range = SizeFrom(kKiB)) {
    const std::string usual = value > 0 ? runtime::FormatBytes(value) : "";
    Add(name, "SIZE", value, help)->transform(range)->default_str(usual);
  }

  void AddCount(const std::string& name, int& value, const char* help, int most = 1 << 24) {
    Add(name, "N", value, help)
        ->check(CLI::Range(1, most).description(""))
        ->default_str(value > 0 ? std::to_string(value) : "");
  }

  void AddSeconds(const std::string& name, double& value, const char* help, double least) {
    // CLI::Range would let NaN through.
    const auto check = [=](const std::string& text) -> std::string {
      double seconds = 0;
      if (absl::SimpleAtod(text, &seconds) && seconds >= least && seconds <= kDaySeconds) return "";
      return absl::StrFormat("%s is no number of seconds from %g to %g", text, least, kDaySeconds);
    };
    Add(name, "S", value, help)->check(check);
  }

  // `choices` name the enumerators in order.
  template <typename Enum>
  void AddChoice(const std::string& name, const std::vector<std::string>& choices, Enum& value,
                 const char* help) {
    const auto choose = [choices, &value](const std::string& choice) {
      value = static_cast<Enum>(std::ranges::find(choices, choice) - choices.begin());
    };
    app_.add_option_function<std::string>(name, choose, help)
        ->group(heading_)
        ->type_name("NAME")
        ->check(CLI::IsMember(choices))
        ->default_str(choices[static_cast<int>(value)]);
  }

 private:
  CLI::App& app_;
  std::string heading_;
};

void AddServingFlags(Group group, Flags& flags) {
  rpc::Options& options = flags.server;
  group.Add("--listen", "ADDRESS", options.listen, "HOST:PORT or unix:PATH");
  group.AddChoice("--backend", {kBackendNames.begin(), kBackendNames.end()}, flags.backend,
                  "auto takes the GPU if there is one");
  group.AddCount("--threads", options.threads, "For the network; half the cores, from 4 to 16",
                 256);
  group.AddSeconds("--spin-seconds", options.spin_seconds,
                   "How long a thread stays awake for the next call; 0 saves a core", 0);
  group.AddSeconds("--drain-seconds", options.drain_seconds, "Time to finish after SIGTERM", 0);
  group.AddSeconds("--connection-seconds", options.connection_seconds,
                   "Age at which callers reconnect, and so find new replicas; 0 for never", 0);
}

void AddAccessFlags(Group group, rpc::Options& options) {
  group.Add("--tls-cert", "FILE", options.tls_cert, "The worker's certificate chain, in PEM");
  group.Add("--tls-key", "FILE", options.tls_key, "Its private key, in PEM");
  group.Add("--tls-client-ca", "FILE", options.tls_client_ca,
            "Callers need a certificate signed by one of these");
  group.Add("--token-file", "FILE", options.token_file, "Callers need a token from its lines");
  group.AddSwitch("--insecure", options.insecure,
                  "Listen beyond loopback without TLS or without a credential");
  const auto from_octal = [](std::string& text) -> std::string {
    if (text.empty() || text.size() > 4 ||
        text.find_first_not_of("01234567") != std::string::npos) {
      return text + " is no octal mode; write it like 660";
    }
    text = std::to_string(std::stoi(text, nullptr, 8));
    return "";
  };
  group.Add("--socket-mode", "MODE", options.socket_mode, "Permissions of Unix sockets, in octal")
      ->transform(CLI::Validator(from_octal, ""))
      ->default_str("600");
}

void AddLimitFlags(Group group, rpc::Options& options) {
  runtime::Limits& limits = options.limits;
  group.AddSize("--memory-budget", limits.memory_bytes, "80% of the device's free memory");
  group.AddSize("--resident-limit", limits.resident_bytes,
                "For arrays that stay; 75% of the budget");
  group.AddSize("--quota", limits.quota_bytes,
                "Memory for each credential; half of the budget if there are several");
  group.AddSize("--pinned-memory", limits.pinned_bytes, "For transfers and shared memory");
  group.AddSize("--max-queued", limits.queued_bytes, "Of calls not yet answered; up to 512 MiB");
  group.AddSize("--max-message", options.message_bytes, "Largest request or reply",
                SizeFrom(64 * kKiB, 3 * kGiB / 2));
  group.AddCount("--max-streams", limits.open_rpcs, "Calls and streams open at once");
  group.AddCount("--max-arrays", limits.arrays, "Resident arrays");
  group.AddCount("--max-program-steps", options.program_steps, "Steps in a program", 1 << 16);
  group.AddCount("--max-new-plans", limits.new_plans, "Plans waiting to be compiled", 1 << 16);
  group.AddCount("--max-cached-plans", limits.cached_plans, "Compiled plans that are kept");
  group.AddCount("--max-batch", limits.max_batch, "Calls in one launch; 1 turns batching off",
                 runtime::Limits::kLargestBatch);
  group.AddSeconds("--lease-seconds", limits.lease_seconds, "How long an unused array stays", 0.01);
  group.AddSeconds("--stall-seconds", options.stall_seconds,
                   "How long a reply may go unread, or an upload idle", 0.01);
}

void AddWatchingFlags(Group group, rpc::Options& options) {
  group.Add("--metrics-listen", "ADDRESS", options.metrics_listen,
            "HOST:PORT or off; 127.0.0.1:9464, or a free port if that is taken");
  group.Add("--health-listen", "ADDRESS", options.health_listen,
            "Also serve health, and nothing else, here in plaintext");
  group.AddChoice("--log-level", {"debug", "info", "warning", "error", "off"}, options.log_level,
                  "Least important event to log");
}

// CLI11 passes over a variable that fails its check, which would quietly leave a limit unset. So
// variables become flags, ahead of those given, and the last one counts.
std::vector<std::string> WithVariables(const CLI::App& app, int argc, const char* const* argv) {
  std::vector<std::string> arguments;
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = absl::StrReplaceAll(option->get_single_name(), {{"-", "_"}});
    const char* value = std::getenv(("PHASORD_" + absl::AsciiStrToUpper(name)).c_str());
    if (option->get_group() == kCommands || value == nullptr || *value == '\0') continue;
    arguments.push_back(option->get_name() + "=" + value);
  }
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  std::ranges::reverse(arguments);  // As CLI11 takes them.
  return arguments;
}

}  // namespace

std::variant<Flags, int> ParseFlags(int argc, const char* const* argv) {
  Flags flags;
  CLI::App app("The Phasor worker: lends this machine's GPU, or its CPUs, to callers over gRPC.",
               "phasord");
  app.footer("Each setting can also come from a variable: PHASORD_MAX_BATCH for --max-batch.");
  app.option_defaults()->take_last();
  app.set_version_flag("--version", "phasord " PHASOR_VERSION);
  app.add_flag("--check-health", flags.check_health,
               "Exit 0 if the worker with these flags is serving, and start none");
  AddServingFlags({app, "Serving"}, flags);
  AddAccessFlags({app, "Access"}, flags.server);
  AddLimitFlags({app, "Limits"}, flags.server);
  AddWatchingFlags({app, "Watching"}, flags.server);
  try {
    app.parse(WithVariables(app, argc, argv));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  return flags;
}

}  // namespace phasor
