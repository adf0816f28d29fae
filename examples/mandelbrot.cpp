// Renders part of the Mandelbrot set with OpenCL, checks every pixel against the host's own
// rendering, prints the time of each, and writes the picture as a PPM file.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>

namespace {

constexpr int width = 1280;
constexpr int height = 800;
constexpr int limit = 500;
constexpr float left = -0.7660F;
constexpr float top = 0.0955F;
constexpr float pixelSize = 0.00003F;

// Neighbouring work-items leave the loop at different times, yet run side by side in vector lanes.
constexpr const char* source = R"(
#pragma OPENCL FP_CONTRACT OFF
kernel void mandelbrot(global int* steps, float left, float top, float pixelSize, int limit) {
  int column = get_global_id(0), row = get_global_id(1);
  float cx = left + column * pixelSize, cy = top + row * pixelSize;
  float x = 0, y = 0;
  int step = 0;
  for (; step < limit && x * x + y * y < 4; ++step) {
    float nextX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = nextX;
  }
  steps[row * get_global_size(0) + column] = step;
})";

int stepsOnHost(int column, int row) {
  const float cx = left + column * pixelSize;
  const float cy = top + row * pixelSize;
  float x = 0;
  float y = 0;
  int step = 0;
  for (; step < limit && x * x + y * y < 4; ++step) {
    const float nextX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = nextX;
  }
  return step;
}

cl::Context createContext() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Weft") continue;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          reinterpret_cast<cl_context_properties>(platform()), 0};
    const auto report = [](const char* message, const void*, size_t, void*) {
      std::fprintf(stderr, "%s\n", message);
    };
    return {CL_DEVICE_TYPE_CPU, properties, report};
  }
  throw std::runtime_error("the ICD loader does not list Weft");
}

template <typename Work>
double millisecondsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

std::vector<int> renderWithOpenCl() {
  const cl::Context context = createContext();
  cl::CommandQueue queue(context);
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  std::printf("%s, %u compute units\n", device.getInfo<CL_DEVICE_NAME>().c_str(),
              device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());

  std::vector<int> steps(width * height);
  const cl::Buffer buffer(context, CL_MEM_WRITE_ONLY, steps.size() * sizeof(int));
  const cl::Program program(context, source);
  cl::Kernel kernel;
  const auto render = [&] {
    cl::KernelFunctor<cl::Buffer, float, float, float, int> launch(kernel);
    launch({queue, cl::NDRange(width, height)}, buffer, left, top, pixelSize, limit).wait();
  };
  const double first = millisecondsOf([&] {
    program.build();
    kernel = cl::Kernel(program, "mandelbrot");
    render();
  });
  std::printf("Build and first picture: %6.1f ms\n", first);
  std::printf("Second picture:          %6.1f ms\n", millisecondsOf(render));
  cl::copy(queue, buffer, steps.begin(), steps.end());
  return steps;
}

std::vector<int> renderOnHost() {
  std::vector<int> steps(width * height);
  const double time = millisecondsOf([&] {
    for (int i = 0; i < width * height; ++i) steps[i] = stepsOnHost(i % width, i / width);
  });
  std::printf("Plain C++ on one core:   %6.1f ms\n", time);
  return steps;
}

void writePicture(const char* path, const std::vector<int>& steps) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << width << ' ' << height << "\n255\n";
  for (const int step : steps) {
    for (const double phase : {3.0, 3.6, 4.2}) {
      const double shade = step == limit ? 0 : 0.5 + 0.5 * std::cos(phase + 0.45 * std::sqrt(step));
      file.put(static_cast<char>(std::lround(255 * shade)));
    }
  }
  if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "mandelbrot.ppm";
  const std::vector<int> steps = renderWithOpenCl();
  if (steps != renderOnHost()) throw std::runtime_error("the two pictures differ");
  writePicture(path, steps);
  std::printf("All %d x %d pixels agree. The picture is in %s\n", width, height, path);
  return 0;
} catch (const cl::Error& error) {
  std::fprintf(stderr, "mandelbrot: %s gave error %d\n", error.what(), error.err());
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mandelbrot: %s\n", error.what());
  return 1;
}
