"""The product's settings, with the baseline's route added."""

from skillengine.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.speed.baseline"
