package io.github.rankgauge.cuda;

/** A failure of CUDA, or a request for a GPU where there is none. */
public final class CudaException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private final String errorName;

  CudaException(String errorName, String reason) {
    super(errorName + ": " + reason);
    this.errorName = errorName;
  }

  /** CUDA's own name for the error, such as {@code CUDA_ERROR_OUT_OF_MEMORY}. */
  public String errorName() {
    return errorName;
  }
}
