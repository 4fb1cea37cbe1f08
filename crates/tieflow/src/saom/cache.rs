//! Finished jobs on disk, so that an interrupted study resumes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, PoisonError};

use sha2::{Digest, Sha256};
use tieflow_saom::RunError;
use tieflow_saom::jobs::{Job, JobOutput, ResultSink, Task, Workers};

use super::message::{pack, unpack};

/// Workers whose outputs are kept in a folder, and who are only given the jobs that it lacks.
///
/// An output's file is named by the SHA-256 of the build, the data, the effects and the task with
/// its values and seed. Nothing else can find it, and studies may share a folder.
pub struct Cache<'a> {
    folder: &'a Path,
    workers: &'a dyn Workers,
    tell: &'a (dyn Fn(String) + Sync),
    files: Mutex<Vec<PathBuf>>,
    /// What is told once, though chains come in many rounds.
    resumed: Once,
    warning: Once,
}

impl<'a> Cache<'a> {
    /// `tell` hears how many outputs were found, and if one cannot be kept. The study then goes on.
    pub fn new(
        folder: &'a Path,
        workers: &'a dyn Workers,
        tell: &'a (dyn Fn(String) + Sync),
    ) -> Self {
        Self {
            folder,
            workers,
            tell,
            files: Mutex::default(),
            resumed: Once::new(),
            warning: Once::new(),
        }
    }

    /// The outputs of the jobs so far.
    pub fn into_jobs(self) -> CachedJobs {
        let files = self.files.into_inner().unwrap_or_else(PoisonError::into_inner);
        CachedJobs { folder: self.folder.into(), files }
    }

    fn files_of(&self, jobs: &[Job]) -> Result<Vec<PathBuf>, RunError> {
        let mut files = Vec::new();
        for jobs in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.inputs, &b.inputs)) {
            let study = Sha256::new_with_prefix(pack(&*jobs[0].inputs)?);
            for job in jobs {
                let digest = study.clone().chain_update(pack(&job.task)?).finalize();
                let name: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
                files.push(self.folder.join(name + ".fit"));
            }
        }
        Ok(files)
    }
}

/// The files in which a [`Cache`] has kept outputs.
pub struct CachedJobs {
    folder: PathBuf,
    files: Vec<PathBuf>,
}

impl CachedJobs {
    /// Removes them, and the folder if that leaves it empty.
    pub fn discard(self) {
        // Whatever is left over takes up room, but does no harm.
        self.files.into_iter().for_each(|file| _ = std::fs::remove_file(file));
        _ = std::fs::remove_dir(self.folder);
    }
}

/// What starts a file, and shows that it is whole and under its own name.
fn checksum(file: &Path, message: &[u8]) -> Vec<u8> {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    Sha256::new_with_prefix(name).chain_update(message).finalize().to_vec()
}

fn read(file: &Path) -> Option<JobOutput> {
    let bytes = std::fs::read(file).ok()?;
    let (found, message) = bytes.split_at_checked(Sha256::output_size())?;
    (found == checksum(file, message)).then(|| unpack(message).ok())?
}

fn write(file: &Path, output: &JobOutput) -> Result<(), Box<dyn std::error::Error>> {
    let message = pack(output)?;
    Ok(tieflow_io::write_file(file, [checksum(file, &message), message].concat())?)
}

impl Workers for Cache<'_> {
    fn width(&self) -> Result<usize, RunError> {
        self.workers.width()
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        // Runs take more room than fits, and less time.
        if jobs.iter().all(|job| matches!(job.task, Task::Simulate(_))) {
            return self.workers.perform(jobs, sink);
        }
        let files = self.files_of(jobs)?;
        self.files.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(&files);
        let mut lacking = Vec::new();
        for (job, file) in files.iter().enumerate() {
            match read(file) {
                Some(output) => sink.deliver(job, output),
                None => lacking.push(job),
            }
        }
        if lacking.len() < jobs.len() {
            let (found, folder) = (jobs.len() - lacking.len(), self.folder.display());
            let tell_of_chains = || (self.tell)(format!("the chains resume from {folder}"));
            match jobs[0].task {
                Task::Chain(_) => self.resumed.call_once(tell_of_chains),
                _ => (self.tell)(format!("{found} of {} fits are taken from {folder}", jobs.len())),
            }
        }
        let rest: Vec<_> = lacking.iter().map(|&job| jobs[job].clone()).collect();
        let writer = CacheWriter { sink, lacking, files, tell: self.tell, warning: &self.warning };
        self.workers.perform(&rest, &writer)
    }
}

/// Writes each output before passing it on.
struct CacheWriter<'a> {
    sink: &'a dyn ResultSink,
    /// For each job of the workers, the sink's index.
    lacking: Vec<usize>,
    files: Vec<PathBuf>,
    tell: &'a (dyn Fn(String) + Sync),
    warning: &'a Once,
}

impl ResultSink for CacheWriter<'_> {
    fn deliver(&self, job: usize, output: JobOutput) {
        let job = self.lacking[job];
        if let Err(error) = write(&self.files[job], &output) {
            let message =
                format!("finished fits cannot be kept, so they would not resume: {error}");
            self.warning.call_once(|| (self.tell)(message));
        }
        self.sink.deliver(job, output);
    }

    fn is_cancelled(&self) -> bool {
        self.sink.is_cancelled()
    }
}
