"""Run the Spark job on a cluster of two executor processes, on loopback."""

import os
import sys

import ctx_audit
import pyspark
from pyspark.sql import SparkSession

os.environ["SPARK_HOME"] = os.path.dirname(pyspark.__file__)
os.environ["SPARK_SCALA_VERSION"] = "2.13"
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SETTINGS: dict[str, str | int | float | None] = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.extraJavaOptions": QUICK_START,
    "spark.executor.extraJavaOptions": QUICK_START,
    "spark.scheduler.minRegisteredResourcesRatio": 1,
    "spark.cores.max": 2,
    "spark.sql.shuffle.partitions": 2,
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}

builder = SparkSession.builder.master("local-cluster[2,1,1024]")
spark = builder.config(map=SETTINGS).getOrCreate()
ctx_audit.main(sys.argv[1:])

executors = spark.sparkContext._jsc.sc().statusStore().executorList(True)
busy = [executors.apply(i).completedTasks() > 0 for i in range(executors.size())]
print(sum(busy), "executors ran tasks")
spark.stop()
