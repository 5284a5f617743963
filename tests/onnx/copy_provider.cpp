// The smallest plugin execution provider: it has one kernel, a float32 Identity. The provider
// option `fault` plants a bug in it: skip_last or overrun.
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <new>
#include <string>

namespace {

constexpr const char* provider_name = "CopyExecutionProvider";
/// The first that has every function used here.
constexpr uint32_t api_version = 23;

struct CopyKernel : OrtNodeComputeInfo {
  explicit CopyKernel(int64_t excess_elements) : OrtNodeComputeInfo{}, excess(excess_elements) {
    ort_version_supported = api_version;
    CreateState = [](auto*, auto*, void** state) -> OrtStatus* {
      *state = nullptr;
      return nullptr;
    };
    ReleaseState = [](auto*, void*) {};
    Compute = [](OrtNodeComputeInfo* self, void*, OrtKernelContext* context) -> OrtStatus* {
      static_cast<CopyKernel*>(self)->copy(Ort::KernelContext(context));
      return nullptr;
    };
  }

  void copy(const Ort::KernelContext& context) const {
    const Ort::ConstValue input = context.GetInput(0);
    const Ort::TensorTypeAndShapeInfo info = input.GetTensorTypeAndShapeInfo();
    const auto count = static_cast<int64_t>(info.GetElementCount());
    float* output = context.GetOutput(0, info.GetShape()).GetTensorMutableData<float>();
    for (int64_t i = 0; count > 0 && i < count + excess; ++i) {
      output[i] = input.GetTensorData<float>()[i % count];
    }
  }

  int64_t excess;
};

bool is_float_identity(const Ort::ConstNode& node) {
  return node.GetOperatorType() == "Identity" &&
         node.GetInputs()[0].TypeInfo().GetTensorTypeAndShapeInfo().GetElementType() ==
             ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
}

struct CopyProvider : OrtEp {
  explicit CopyProvider(const std::string& fault)
      : OrtEp{}, kernel(int{fault == "overrun"} - int{fault == "skip_last"}) {
    ort_version_supported = api_version;
    GetName = [](const OrtEp*) noexcept { return provider_name; };
    // NOLINTNEXTLINE(bugprone-exception-escape): a crash is the right way for this to fail a test.
    GetCapability = [](OrtEp*, const OrtGraph* graph,
                       OrtEpGraphSupportInfo* support) noexcept -> OrtStatus* {
      const Ort::ConstNode first = Ort::ConstGraph(graph).GetNodes().front();
      if (!is_float_identity(first)) return nullptr;
      const OrtNode* node = first;
      return Ort::GetEpApi().EpGraphSupportInfo_AddNodesToFuse(support, &node, 1, nullptr);
    };
    Compile = [](OrtEp* self, const OrtGraph**, const OrtNode**, size_t count,
                 OrtNodeComputeInfo** kernels, OrtNode**) noexcept -> OrtStatus* {
      std::fill_n(kernels, count, &static_cast<CopyProvider*>(self)->kernel);
      return nullptr;
    };
    ReleaseNodeComputeInfos = [](OrtEp*, OrtNodeComputeInfo**, size_t) noexcept {};
  }

  CopyKernel kernel;
};

OrtStatus* offer_cpu(OrtEpFactory* self, const OrtHardwareDevice* const* devices, size_t count,
                     OrtEpDevice** offered, size_t, size_t* offered_count) noexcept {
  const auto* cpu = std::find_if(devices, devices + count, [](const OrtHardwareDevice* device) {
    return Ort::GetApi().HardwareDevice_Type(device) == OrtHardwareDeviceType_CPU;
  });
  *offered_count = cpu == devices + count ? 0 : 1;
  if (*offered_count == 0) return nullptr;
  return Ort::GetEpApi().CreateEpDevice(self, *cpu, nullptr, nullptr, offered);
}

OrtStatus* create_provider(OrtEpFactory*, const OrtHardwareDevice* const*,
                           const OrtKeyValuePairs* const*, size_t, const OrtSessionOptions* options,
                           const OrtLogger*, OrtEp** provider) noexcept {
  const Ort::ConstSessionOptions session(options);
  *provider = new (std::nothrow)
      CopyProvider(session.GetConfigEntryOrDefault("ep.copyexecutionprovider.fault", "none"));
  return nullptr;
}

OrtEpFactory factory = {
    .ort_version_supported = api_version,
    .GetName = [](const OrtEpFactory*) noexcept { return provider_name; },
    .GetVendor = [](const OrtEpFactory*) noexcept { return "opconform"; },
    .GetSupportedDevices = offer_cpu,
    .CreateEp = create_provider,
    .ReleaseEp = [](OrtEpFactory*, OrtEp* ep) noexcept { delete static_cast<CopyProvider*>(ep); },
    .GetVendorId = [](const OrtEpFactory*) noexcept { return uint32_t{0}; },
    .GetVersion = [](const OrtEpFactory*) noexcept { return "1.0.0"; },
    .CreateDataTransfer = [](OrtEpFactory*, OrtDataTransferImpl** transfer) noexcept -> OrtStatus* {
      *transfer = nullptr;
      return nullptr;
    },
    .IsStreamAware = [](const OrtEpFactory*) noexcept { return false; }};

}  // namespace

extern "C" OrtStatus* CreateEpFactories(const char*, const OrtApiBase* library, const OrtLogger*,
                                        OrtEpFactory** factories, size_t, size_t* count) {
  Ort::InitApi(library->GetApi(api_version));
  factories[0] = &factory;
  *count = 1;
  return nullptr;
}

extern "C" OrtStatus* ReleaseEpFactory(OrtEpFactory*) { return nullptr; }
