// Spreads heat through a plate, on as many MPI ranks as mpirun starts:
//
//   mpirun -n 2 --bind-to core heat [STEPS [FILE]]
//
// Each rank has a band of the plate's rows. Above and below the band lies a halo: a copy of the
// neighbour's nearest row, which they exchange before each step. FILE gets the plate as floats.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <mpi.h>
#include <sched.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr int width = 1024;
constexpr int height = 1000;
constexpr size_t rowBytes = width * sizeof(float);

// Row 0 of a buffer is the upper halo. All around the plate, it is cold.
constexpr const char* source = R"(
kernel void ignite(global float* plate, int firstRow) {
  int x = get_global_id(0), y = firstRow + get_global_id(1) - 1;
  bool isHot = y >= 0 && y < HEIGHT && (x / 48 + y / 56) % 3 == 0;
  plate[get_global_id(1) * WIDTH + x] = isHot ? 100 : 0;
}

kernel void spread(global float* next, global const float* plate) {
  int x = get_global_id(0), i = (get_global_id(1) + 1) * WIDTH + x;
  float left = x > 0 ? plate[i - 1] : 0, right = x < WIDTH - 1 ? plate[i + 1] : 0;
  next[i] = (plate[i] + left + right + plate[i - WIDTH] + plate[i + WIDTH]) * 0.2f;
})";

struct Ranks {
  explicit Ranks(MPI_Comm communicator) {
    MPI_Comm_rank(communicator, &own);
    MPI_Comm_size(communicator, &count);
  }

  int firstRowOf(int rank) const { return height * rank / count; }
  int rowsOf(int rank) const { return firstRowOf(rank + 1) - firstRowOf(rank); }
  int orNone(int rank) const { return rank >= 0 && rank < count ? rank : MPI_PROC_NULL; }

  int own = 0;
  int count = 0;
};

// The device has the CPUs that mpirun bound this rank to, and no others.
cl::Device findDevice() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Weft") continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
    return devices.front();
  }
  throw std::runtime_error("the ICD loader does not list Weft");
}

// Its buffers are first written by a kernel, so their pages lie near the cores that use them.
class Band {
 public:
  Band(const cl::Device& device, const Ranks& ranks)
      : ranks_(ranks), rows_(ranks.rowsOf(ranks.own)), context_(device), queue_(context_, device) {
    const cl::Program program(context_, source);
    program.build(
        ("-DWIDTH=" + std::to_string(width) + " -DHEIGHT=" + std::to_string(height)).c_str());
    cl::KernelFunctor<cl::Buffer, int> ignite(program, "ignite");
    for (cl::Buffer* buffer : {&plate_, &next_}) {
      *buffer = cl::Buffer(context_, CL_MEM_READ_WRITE, (rows_ + 2) * rowBytes);
      ignite({queue_, cl::NDRange(width, rows_ + 2)}, *buffer, ranks.firstRowOf(ranks.own));
    }
    spread_ = cl::Kernel(program, "spread");
    // A kernel's first launch generates its code. The result of this one is not used.
    spread();
    queue_.finish();
  }

  void step() {
    exchangeHalos();
    spread();
    std::swap(plate_, next_);
  }

  // The whole plate on rank 0, and nothing on the others.
  std::vector<float> gather() {
    std::vector<int> counts;
    std::vector<int> starts;
    for (int rank = 0; rank < ranks_.count; ++rank) {
      counts.push_back(ranks_.rowsOf(rank) * width);
      starts.push_back(ranks_.firstRowOf(rank) * width);
    }
    std::vector<float> whole(ranks_.own == 0 ? width * height : 0);
    float* cells = map();
    MPI_Gatherv(cells + width, rows_ * width, MPI_FLOAT, whole.data(), counts.data(), starts.data(),
                MPI_FLOAT, 0, MPI_COMM_WORLD);
    queue_.enqueueUnmapMemObject(plate_, cells);
    return whole;
  }

 private:
  void spread() {
    spread_.setArg(0, next_);
    spread_.setArg(1, plate_);
    queue_.enqueueNDRangeKernel(spread_, cl::NullRange, cl::NDRange(width, rows_));
  }

  // On a CPU, mapping copies nothing: MPI works on the memory that the kernels use.
  float* map() {
    return static_cast<float*>(queue_.enqueueMapBuffer(plate_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                                       0, (rows_ + 2) * rowBytes));
  }

  void exchangeHalos() {
    float* cells = map();
    const auto pass = [&](int sentRow, int to, int receivedRow, int from) {
      MPI_Sendrecv(cells + sentRow * width, width, MPI_FLOAT, ranks_.orNone(to), 0,
                   cells + receivedRow * width, width, MPI_FLOAT, ranks_.orNone(from), 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    };
    pass(1, ranks_.own - 1, rows_ + 1, ranks_.own + 1);
    pass(rows_, ranks_.own + 1, 0, ranks_.own - 1);
    queue_.enqueueUnmapMemObject(plate_, cells);
  }

  Ranks ranks_;
  int rows_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel spread_;
  cl::Buffer plate_;
  cl::Buffer next_;
};

// One rank of each machine goes first and compiles. The others find its work in the disk cache.
Band prepareBand(const cl::Device& device, const Ranks& ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const bool isFirst = Ranks(machine).own == 0;
  if (!isFirst) MPI_Barrier(machine);
  Band band(device, ranks);
  if (isFirst) MPI_Barrier(machine);
  MPI_Comm_free(&machine);
  return band;
}

// The CPUs on which any thread of this process may run, the driver's included.
std::string cpusOfAllThreads() {
  cpu_set_t all{};
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task"))
    if (cpu_set_t own;
        sched_getaffinity(std::stoi(thread.path().filename()), sizeof own, &own) == 0)
      CPU_OR(&all, &all, &own);
  std::string list;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu)
    if (CPU_ISSET(cpu, &all)) list += " " + std::to_string(cpu);
  return list;
}

void simulate(int steps, const char* path) {
  const Ranks ranks(MPI_COMM_WORLD);
  if (ranks.count > height) throw std::runtime_error("there are more ranks than rows");
  const cl::Device device = findDevice();
  Band band = prepareBand(device, ranks);

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int step = 0; step < steps; ++step) band.step();
  const std::vector<float> plate = band.gather();
  const double seconds = MPI_Wtime() - start;

  std::printf("Rank %d: %d rows, %u compute units, CPUs%s\n", ranks.own, ranks.rowsOf(ranks.own),
              device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), cpusOfAllThreads().c_str());
  if (ranks.own != 0) return;
  std::printf("%d steps took %.1f ms. The mean temperature is %.6f\n", steps, seconds * 1e3,
              std::accumulate(plate.begin(), plate.end(), 0.0) / plate.size());
  if (path && !std::ofstream(path, std::ios::binary)
                   .write(reinterpret_cast<const char*>(plate.data()), height * rowBytes)
                   .flush())
    throw std::runtime_error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) try {
  // The driver has threads of its own, which never call MPI.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  simulate(argc > 1 ? std::stoi(argv[1]) : 1000, argc > 2 ? argv[2] : nullptr);
  return MPI_Finalize();
} catch (const cl::Error& error) {
  std::fprintf(stderr, "heat: %s gave error %d\n", error.what(), error.err());
  return MPI_Abort(MPI_COMM_WORLD, 1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "heat: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
