import gdal from "gdal-async";

// GDAL's default cache is 5% of the machine's memory, which a large flight would fill.
gdal.config.set("GDAL_CACHEMAX", "192");

export { gdal };
