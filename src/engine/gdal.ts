import gdal from "gdal-async";

const settings = {
  // The default is 5% of the machine's memory, which a large flight would fill.
  GDAL_CACHEMAX: "192",
  // x is always east and y north, whatever the coordinate system's authority says.
  OSR_DEFAULT_AXIS_MAPPING_STRATEGY: "TRADITIONAL_GIS_ORDER",
  // /vsicurl/ and its kin may open this one name only, which is to say nothing.
  CPL_VSIL_CURL_ALLOWED_FILENAME: "none",
  // Any other request, such as for a GeoJSON's linked coordinate system, fails on this scheme before it connects.
  GDAL_HTTP_PROXY: "offline://offline",
};
for (const [key, value] of Object.entries(settings)) gdal.config.set(key, value);

export { gdal };
